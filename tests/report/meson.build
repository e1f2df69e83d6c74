test(
  'report',
  executable(
    'test_report',
    files(
      'folder.c',
      'main.c',
      'test_judging.c',
      'test_loading.c',
      'test_page.c',
      'test_ranking.c',
      'test_statistics.c',
      'test_units.c',
    ),
    dependencies: [report_dep, cmocka_dep],
  ),
  suite: 'report',
  timeout: 120,
)
