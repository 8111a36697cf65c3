@echo off
rem Runs tealrun with the JDK at JAVA_HOME, or else java on the PATH.
setlocal
set "TEALRUN_JAVA=java"
if defined JAVA_HOME set "TEALRUN_JAVA=%JAVA_HOME%\bin\java"
"%TEALRUN_JAVA%" -Xlog:disable -Dsun.misc.unsafe.memory.access=allow -Dfile.encoding=UTF-8 %JAVA_OPTS% -jar "%~dp0..\libexec\tealrun.jar" %*
exit /b %ERRORLEVEL%
