# Commercial packers, by the start of the name of a file that each leaves in an app, in any folder.
# A batch's digest groups its unknowns by them. They affect no verdict.
packers:
  - {name: Alibaba, files: [libmobisec.so]}
  - {name: APKProtect, files: [libAPKProtect.so]}
  - {name: AppGuard, files: [libAppGuard]}
  - {name: AppSealing, files: [libcovault]}
  - {name: Baidu, files: [libbaiduprotect, baiduprotect1.jar]}
  - {name: Bangcle, files: [libsecexe, libsecmain, libSecShell]}
  - {name: DexProtector, files: [dp.arm, dp.x86]}
  - {name: DxShield, files: [libdxbase.so]}
  - {name: Ijiami, files: [ijiami.dat, ijiami.ajm]}
  - {name: Jiagu, files: [libjiagu, libprotectClass.so]}
  - {name: LIAPP, files: [LIAPPClient.sc]}
  - {name: Naga, files: [libddog.so]}
  - {name: NetEase Yidun, files: [libnesec.so]}
  - {name: NQ Shield, files: [libnqshield.so]}
  - {name: SecNeo, files: [libDexHelper]}
  - {name: Tencent, files: [libshell.so, libshella-, libshellx-, libmobisecy.so]}
