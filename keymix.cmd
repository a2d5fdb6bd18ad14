@echo off
rem Runs keymix, from a checkout or from the application image. JAVA_OPTS is passed to the JVM.
rem In a checkout it first builds target\keymix.jar when that is missing or stale.
rem Paths may contain parentheses and ampersands, so each is quoted and none is expanded in a block.
setlocal EnableExtensions DisableDelayedExpansion
set "root_directory=%~dp0"
if not exist "%root_directory%runtime\" goto checkout
set "java=%root_directory%runtime\bin\java.exe"
set "lib_directory=%root_directory%lib"
set "config_directory=%root_directory%lib"
goto create_archive

:checkout
set "lib_directory=%root_directory%target"
set "config_directory=%root_directory%src\launcher"
for %%f in (java.exe) do set "java=%%~$PATH:f"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java.exe"
if not defined java goto java_missing
if exist "%java%" goto check_version
:java_missing
echo keymix: Java was not found. Install Java 25 or later, or correct JAVA_HOME, and run this again. 1>&2
goto failed

:check_version
set "major_version=25"
for /f "tokens=2,3 delims=.- " %%a in ('^""%java%" -version 2^>^&1^"') do if "%%a"=="version" set major_version=%%b
set "major_version=%major_version:"=%"
if %major_version% geq 25 goto check_sources
echo keymix: "%java%" is older than Java 25. Install Java 25 or later, and set JAVA_HOME to its directory. 1>&2
goto failed

:check_sources
rem A batch file cannot compare dates, so it stores a checksum of the sources' sizes and times.
for %%f in ("%root_directory%pom.xml") do set "source_checksum=%%~zf"
for /r "%root_directory%src\main" %%f in (*) do (
  set /a "source_checksum=(source_checksum * 31 + %%~zf) %% 50000017"
  for /f "tokens=1-5 delims=./-: " %%a in ("%%~tf") do set /a "source_checksum+=1%%a + 1%%b + 1%%c + 1%%d * 60 + 1%%e" 2>nul
)
if exist "%lib_directory%\keymix.jar" if exist "%lib_directory%\sources-%source_checksum%" goto create_archive
for %%f in (mvn.cmd) do set "maven=%%~$PATH:f"
if defined maven goto build
echo keymix: building needs Maven 3.10 or later. Install it, and run this again. 1>&2
goto failed

:build
echo Building keymix ... 1>&2
pushd "%root_directory%"
call mvn.cmd -B -q -Dquick -Dmaven.test.skip package 1>&2
set "status=%errorlevel%"
popd
if not "%status%"=="0" goto failed
del /q "%lib_directory%\sources-*" >nul 2>&1
type nul >"%lib_directory%\sources-%source_checksum%"

:create_archive
rem The JVM rejects two collectors, so the default applies only if the user names none.
set "gc_option=-XX:+UseParallelGC"
setlocal EnableDelayedExpansion
set "options=- !JAVA_OPTS! !JAVA_TOOL_OPTIONS! !JDK_JAVA_OPTIONS! !_JAVA_OPTIONS!"
for %%c in (Serial Parallel G1 Z Shenandoah Epsilon) do if not "!options:+Use%%cGC=!"=="!options!" set "gc_option="
endlocal & set "gc_option=%gc_option%"

rem Creates a class data sharing archive from a training run, which later runs memory-map.
rem The archive is valid only for this jar, path and Java installation.
set "archive_file=%lib_directory%\keymix.jsa"
rem Converts archive_key through the console's code page, like saved_key.
for %%f in ("%lib_directory%\keymix.jar") do set "archive_key=%%~tzf"
for %%f in ("%java%") do set "archive_key=%archive_key% %%~tf"
for /f "delims=" %%k in ('echo "%archive_key% %lib_directory% %java%"') do set archive_key=%%k
set saved_key=""
if exist "%archive_file%.for" set /p saved_key=<"%archive_file%.for"
if %saved_key%==%archive_key% goto run
rem In a read-only directory the key cannot be saved, and neither can the archive.
call :save_key >nul 2>&1
if not %saved_key%==%archive_key% goto run
set "temp_directory=%lib_directory%\trial-%random%"
mkdir "%temp_directory%"
del /f /q "%archive_file%" >nul 2>&1
"%java%" "@%config_directory%\jvm.options" %gc_option% "-XX:DumpLoadedClassList=%temp_directory%\list" -jar "%lib_directory%\keymix.jar" fit "%config_directory%\trial.csv" --by group --model mixture --draws 50 --out "%temp_directory%\out" >nul 2>&1
"%java%" "@%config_directory%\jvm.options" %gc_option% -Xshare:dump "-XX:SharedClassListFile=%temp_directory%\list" "-XX:SharedArchiveFile=%temp_directory%\classes" -cp "%lib_directory%\keymix.jar" >nul 2>&1
move /y "%temp_directory%\classes" "%archive_file%" >nul 2>&1
rmdir /s /q "%temp_directory%" >nul 2>&1

:run
set "archive_option="
if exist "%archive_file%" set archive_option="-XX:SharedArchiveFile=%archive_file%"
"%java%" "@%config_directory%\jvm.options" %gc_option% %archive_option% %JAVA_OPTS% -jar "%lib_directory%\keymix.jar" %*
exit /b %errorlevel%

:failed
rem After a double click the window would close before the message could be read.
if "%~1"=="" pause
exit /b 1

:save_key
echo %archive_key%>"%archive_file%.for"
set /p saved_key=<"%archive_file%.for"
exit /b
