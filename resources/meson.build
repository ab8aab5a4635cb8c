gnome = import('gnome')

resources = gnome.compile_resources('lks-resources', 'lockstep.gresource.xml',
  source_dir: ['.', '../data'],
  c_name: 'lks',
)

# The programs of a build tree read this copy; see src/ui/settings/lks-settings.c.
schema = files('../data' / app_id + '.gschema.xml')
compiled_schema = custom_target('schema',
  output: 'gschemas.compiled',
  command: [find_program('glib-compile-schemas'), '--strict', '--targetdir=@OUTDIR@', meson.project_source_root() / 'data'],
  depend_files: schema,
  build_by_default: true,
)

install_data(schema, install_dir: get_option('datadir') / 'glib-2.0/schemas')
gnome.post_install(glib_compile_schemas: true)
