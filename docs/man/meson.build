manual_page = custom_target(
  input: 'tasklab.1.in',
  output: 'tasklab.1',
  command: [find_program('make-page'), tasklab_command, '@INPUT@'],
  capture: true,
  install: true,
  install_dir: get_option('mandir') / 'man1',
)

install_data(
  '../../bench/cli/completion.bash',
  rename: 'tasklab',
  install_dir: get_option('datadir') / 'bash-completion/completions',
)

# The manual and all that it links to, laid out as in the source tree so that the links hold.
manual_folder = get_option('datadir') / 'doc/tasklab'
install_data('../../README.md', '../../CHANGELOG.md', install_dir: manual_folder)
install_data('../../paper/paper.md', install_dir: manual_folder / 'paper')
foreach folder : ['docs', 'results', 'runtime/examples', 'runtime/include', 'strategies']
  install_subdir(
    meson.project_source_root() / folder,
    exclude_directories: 'man',
    exclude_files: ['meson.build', '.clang-tidy', 'lessons/.clang-tidy'],
    install_dir: manual_folder / folder,
    strip_directory: true,
  )
endforeach
