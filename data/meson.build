datadir = get_option('datadir')

# Placeholders, in a domain that is reserved never to resolve; see docs/install.md.
homepage = 'https://lockstep.invalid'
images = homepage + '/docs/images'

install_man('man/lockstep-cli.1')
install_data('completion/lockstep.bash',
  rename: 'lockstep-cli',
  install_dir: datadir / 'bash-completion/completions',
)
install_data('completion/_lockstep',
  rename: '_lockstep-cli',
  install_dir: datadir / 'zsh/site-functions',
)
documented = [lockstep_cli]
checks = {}

if get_option('gui')
  install_man('man/lockstep.1')
  install_data('completion/lockstep.bash',
    rename: 'lockstep',
    install_dir: datadir / 'bash-completion/completions',
  )
  install_data('completion/_lockstep', install_dir: datadir / 'zsh/site-functions')
  documented += lockstep

  install_data('icons' / app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
  install_data('icons' / app_id + '-symbolic.svg', install_dir: datadir / 'icons/hicolor/symbolic/apps')

  # The whole path, since a menu hides an entry whose program is not on the session's PATH.
  program = prefix / get_option('bindir') / 'lockstep'
  desktop_file = i18n.merge_file(
    input: configure_file(
      input: app_id + '.desktop.in',
      output: '@PLAINNAME@',
      configuration: {'lockstep': program.contains(' ') ? '"@0@"'.format(program) : program},
    ),
    output: app_id + '.desktop',
    type: 'desktop',
    po_dir: '../po',
    install: true,
    install_dir: datadir / 'applications',
  )

  metainfo_file = i18n.merge_file(
    input: configure_file(
      input: app_id + '.metainfo.xml.in',
      output: '@PLAINNAME@',
      configuration: {'homepage': homepage, 'images': images},
    ),
    output: app_id + '.metainfo.xml',
    po_dir: '../po',
    install: true,
    install_dir: datadir / 'metainfo',
  )

  import('gnome').post_install(
    gtk_update_icon_cache: find_program('gtk4-update-icon-cache', required: false).found(),
    update_desktop_database: find_program('update-desktop-database', required: false).found(),
  )

  checks += {
    'desktop-entry': desktop_file,
    'open-with': desktop_file,
    'metainfo': metainfo_file,
    'screenshots': metainfo_file,
    'icons': [],
    'manifest': [],
  }
endif

if get_option('tests')
  foreach name : ['man-syntax', 'man-options', 'bash-completion', 'zsh-completion']
    checks += {name: documented}
  endforeach
  check_data = find_program('check-data.py')
  foreach name, subjects : checks
    test('data' / name, check_data, args: [name, subjects], timeout: 120)
  endforeach
endif
