# Run by `cmake --install`, with `deploy` and `tools` set: writes the units and the man page.
cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX NORMALIZE OUTPUT_VARIABLE prefix)
set(BINDIR ${prefix}/bin)
set(DATADIR ${prefix}/share)
file(READ ${deploy}/systemd/sandbox.conf SANDBOX)

# Straight into the prefix: under sudo, nothing of root's should stay in the build directory.
macro(generate template path)
  configure_file(${deploy}/systemd/${template} $ENV{DESTDIR}${prefix}/${path} @ONLY
                 NO_SOURCE_PERMISSIONS)
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES ${prefix}/${path})
endmacro()
foreach(unit tripodd tripod-node tripod-nightly)
  generate(${unit}.service.in lib/systemd/system/${unit}.service)
endforeach()
generate(tmpfiles.conf.in lib/tmpfiles.d/tripod.conf)

set(man ${prefix}/share/man/man1)
file(MAKE_DIRECTORY $ENV{DESTDIR}${man})
# With none of the user's settings, which might not load.
execute_process(COMMAND env -i HOME=/nonexistent ${tools} manual
                COMMAND gzip -9n
                OUTPUT_FILE $ENV{DESTDIR}${man}/tripod.1.gz
                COMMAND_ERROR_IS_FATAL ANY)
file(CHMOD $ENV{DESTDIR}${man}/tripod.1.gz PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
list(APPEND CMAKE_INSTALL_MANIFEST_FILES ${man}/tripod.1.gz)
foreach(program tripodd tripod-node tripod-nightly tripod-shards)
  file(CREATE_LINK tripod.1.gz $ENV{DESTDIR}${man}/${program}.1.gz SYMBOLIC)
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES ${man}/${program}.1.gz)
endforeach()

# Debian's zsh looks here, and not in site-functions, under /usr.
if(prefix STREQUAL "/usr")
  set(zsh share/zsh/vendor-completions)
else()
  set(zsh share/zsh/site-functions)
endif()
file(INSTALL ${deploy}/completion/_tripod DESTINATION ${prefix}/${zsh})
