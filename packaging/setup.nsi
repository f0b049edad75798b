; Installs LWE for one user, so that it needs no administrator. The home, %LocalAppData%\lwe, is never touched.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
Name "LWE ${VERSION}"
OutFile "${OUT}"
Icon "lwe.ico"
UninstallIcon "lwe.ico"
InstallDir "$LOCALAPPDATA\Programs\LWE"

!define CLASSES "Software\Classes"
!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\LWE"
; SHCNE_ASSOCCHANGED, on which Explorer reads the associations again.
!define TELL_EXPLORER "System::Call 'shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)'"

Page directory
Page instfiles
UninstPage uninstConfirm
UninstPage instfiles

Section
  SetOutPath "$INSTDIR"
  File lwe-desktop.exe
  File lwe.exe
  File LICENSE.txt
  File NOTICES.txt
  File completions\lwe.ps1
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\LWE.lnk" "$INSTDIR\lwe-desktop.exe"

  WriteRegStr HKCU "${CLASSES}\.lwe" "" "LWE.Document"
  WriteRegStr HKCU "${CLASSES}\.lwe" "Content Type" "application/x-lwe"
  WriteRegStr HKCU "${CLASSES}\LWE.Document" "" "LWE document"
  WriteRegStr HKCU "${CLASSES}\LWE.Document\DefaultIcon" "" "$INSTDIR\lwe-desktop.exe,0"
  WriteRegStr HKCU "${CLASSES}\LWE.Document\shell\open\command" "" '"$INSTDIR\lwe-desktop.exe" "%1"'
  ${TELL_EXPLORER}

  WriteRegStr HKCU "${ENTRY}" "DisplayName" "LWE"
  WriteRegStr HKCU "${ENTRY}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" "DisplayIcon" "$INSTDIR\lwe-desktop.exe,0"
  WriteRegStr HKCU "${ENTRY}" "UninstallString" '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${ENTRY}" "NoModify" 1
  WriteRegDWORD HKCU "${ENTRY}" "NoRepair" 1
SectionEnd

Section Uninstall
  Delete "$SMPROGRAMS\LWE.lnk"
  Delete "$INSTDIR\lwe-desktop.exe"
  Delete "$INSTDIR\lwe.exe"
  Delete "$INSTDIR\LICENSE.txt"
  Delete "$INSTDIR\NOTICES.txt"
  Delete "$INSTDIR\lwe.ps1"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  DeleteRegKey HKCU "${CLASSES}\.lwe"
  DeleteRegKey HKCU "${CLASSES}\LWE.Document"
  DeleteRegKey HKCU "${ENTRY}"
  ${TELL_EXPLORER}
SectionEnd
