appId: app.raycause.desktop
productName: Raycause
artifactName: ${name}-${version}-${os}-${arch}.${ext}
directories:
  buildResources: build
  output: dist
files:
  - out/**
  - '!out/main/bytecode-*'
  - resources/**
  - LICENSE
# Python, ripgrep and the operating system cannot read inside the archive. The engine's thread loads from outside too.
asarUnpack:
  - out/main/**
  - resources/**
  - node_modules/@vscode/ripgrep*/**
npmRebuild: false
electronFuses:
  runAsNode: false
  # Off, it would also unset NODE_EXTRA_CA_CERTS. A packaged app takes only two HTTP parser options from NODE_OPTIONS.
  enableNodeOptionsEnvironmentVariable: true
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true
  # Flipping a fuse breaks the signature that an unsigned Apple silicon build needs in order to start.
  resetAdHocDarwinSignature: true
mac:
  target: dmg
  category: public.app-category.developer-tools
win:
  target: nsis
nsis:
  oneClick: false
  allowToChangeInstallationDirectory: true
linux:
  target: [AppImage, deb]
  category: Development
  maintainer: The Raycause maintainers
  synopsis: Finds the real cause of failed Ray runs
  # `raycause` is the command of the npm package.
  executableName: raycause-desktop
  syncDesktopName: true
appImage:
  # By default its desktop entry passes --no-sandbox on every system.
  executableArgs: []
deb:
  appArmorProfile: build/apparmor-profile
