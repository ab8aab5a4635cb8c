project('lockstep', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: [
    # Precompiled headers hide missing includes, and clang-tidy cannot read GCC's.
    'b_pch=false',
    'buildtype=debugoptimized',
    'c_std=c11',
    'cpp_std=c++17',
    'warning_level=2',
  ],
)

app_id = 'io.github.lockstep.Lockstep'
prefix = get_option('prefix')
pkgdatadir = prefix / get_option('datadir') / meson.project_name()
libexecdir = prefix / get_option('libexecdir')

cc = meson.get_compiler('c')
i18n = import('i18n')

gio_dep = dependency('gio-2.0', version: '>= 2.74')
gmodule_dep = dependency('gmodule-no-export-2.0')
cgraph_dep = dependency('libcgraph', version: '>= 2.42', include_type: 'system')
layout_deps = [
  dependency('libgvc', include_type: 'system'),
  dependency('libxdot', include_type: 'system'),
]
drawing_deps = [dependency('pangocairo'), dependency('cairo-pdf'), dependency('cairo-svg')]
archive_dep = dependency('libarchive', version: '>= 3.3.3')
yaml_dep = dependency('yaml-0.1')
sqlite_dep = dependency('sqlite3', version: '>= 3.31')
math_dep = cc.find_library('m', required: false)
isal_dep = dependency('libisal', required: get_option('isal'))
inflate_dep = isal_dep.found() ? isal_dep : dependency('zlib')

capnp_deps = []
foreach name : ['capnp', 'capnpc']
  capnp_deps += dependency(name, version: '>= 0.9', required: get_option('capnp'), include_type: 'system')
endforeach
have_capnp = capnp_deps[1].found() and add_languages('cpp', native: false, required: get_option('capnp'))

# The small static library has the demangler too, and spares each start the loading of C++. A
# sanitizer would take its operator delete from it as well.
demangle_dep = cc.find_library('supc++', static: true, required: false)
if not demangle_dep.found() or get_option('b_sanitize') != 'none'
  demangle_dep = cc.find_library('stdc++', required: false)
endif

config = configuration_data()
config.set10('HAVE_DEMANGLE', demangle_dep.found())
config.set10('HAVE_CAPNP', have_capnp)
config.set_quoted('APP_ID', app_id)
config.set_quoted('PACKAGE_VERSION', meson.project_version())
config.set_quoted('LOCALEDIR', prefix / get_option('localedir'))
config.set_quoted('LIBEXECDIR', libexecdir)
config.set_quoted('PKGDATADIR', pkgdatadir)
config.set10('HAVE_ISAL', isal_dep.found())
configure_file(output: 'config.h', configuration: config)

# Pinned to Debian 12: later deprecations stay quiet, and calls that are too new warn.
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DG_LOG_DOMAIN="Lockstep"',
  '-DGETTEXT_PACKAGE="lockstep"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  cc.get_supported_arguments(
    '-Wno-unused-parameter',
    '-Wdeclaration-after-statement',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
  ),
  language: 'c',
)

make_profile = find_program('build-aux/make-profile.py')

if get_option('gui')
  gui_dep = declare_dependency(
    dependencies: [dependency('gtk4', version: '>= 4.8'), dependency('libadwaita-1', version: '>= 1.2')],
    compile_args: [
      '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
      '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
      '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
      '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
    ],
  )
  subdir('resources')
endif

subdir('po')
subdir('src')
subdir('data')

if get_option('tests')
  subdir('tests')
endif
