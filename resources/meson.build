resources = import('gnome').compile_resources('lks-resources', 'lockstep.gresource.xml',
  source_dir: ['.', '../data'],
  c_name: 'lks',
)
