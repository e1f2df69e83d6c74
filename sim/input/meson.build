# Text, numbers and YAML, as users write them.
input_dependencies = [dependency('glib-2.0'), dependency('jansson'), dependency('yaml-0.1')]
input_sources = files('document.c', 'names.c', 'quantity.c', 'span.c', 'text.c', 'yaml_tree.c')

input_lib = static_library(
  'tasklab-input',
  input_sources,
  c_args: strict_args,
  dependencies: input_dependencies,
  include_directories: root_include,
)

input_dep = declare_dependency(
  link_with: input_lib,
  dependencies: input_dependencies,
  include_directories: root_include,
)
