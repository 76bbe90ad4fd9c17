# What `cmake --install` and `cpack` put where. The paths below a prefix are fixed.

# The programs find each other beside themselves, so bin/ holds only links.
get_property(directories DIRECTORY ${CMAKE_SOURCE_DIR} PROPERTY SUBDIRECTORIES)
foreach(directory IN LISTS directories)
  cmake_path(GET directory PARENT_PATH parent)
  get_property(targets DIRECTORY ${directory} PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "EXECUTABLE" AND parent STREQUAL "${CMAKE_SOURCE_DIR}/services")
      install(TARGETS ${target} DESTINATION libexec/tripod)
    endif()
  endforeach()
endforeach()
foreach(program tripod tripodd tripod-node)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/bin ${CMAKE_CURRENT_BINARY_DIR}/man1)
  file(CREATE_LINK ../libexec/tripod/${program} ${CMAKE_CURRENT_BINARY_DIR}/bin/${program} SYMBOLIC)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/bin/${program} DESTINATION bin)
endforeach()
install(PROGRAMS scripts/tripod-nightly scripts/tripod-shards DESTINATION bin)

# Made while installing, since they hold the prefix or come from the built programs.
install(CODE "set(deploy \"${CMAKE_CURRENT_SOURCE_DIR}\")
              set(tools \"$<TARGET_FILE:tripod-tools>\")")
install(SCRIPT generated.cmake)

install(FILES systemd/tripod-nightly.timer DESTINATION lib/systemd/system)
install(FILES systemd/sysusers.conf DESTINATION lib/sysusers.d RENAME tripod.conf)
install(FILES systemd/tripod.yaml prometheus/alerts.yaml DESTINATION share/tripod)
install(FILES completion/tripod.bash DESTINATION share/bash-completion/completions RENAME tripod)
install(FILES completion/tripod.fish DESTINATION share/fish/vendor_completions.d)
install(PROGRAMS slurm/tripod-array.sh DESTINATION share/tripod)
install(DIRECTORY helm DESTINATION share/tripod)
# Copies to read and to start overrides from. The programs have their own built in.
install(DIRECTORY ../docs ../configs DESTINATION share/doc/tripod)
install(FILES ../README.md ../CHANGELOG.md DESTINATION share/doc/tripod)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "Tripod <tripod@example.invalid>" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "static triage of Android apps")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Tripod says what an Android app does and whether it is malicious, and shows
the bytecode that proves it. It is a batch daemon with a small client, and
works on rules alone or with a language model.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# libcurl is loaded with dlopen, where dpkg-shlibdeps cannot see it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libcurl4 (>= 7.85), ca-certificates")
# The outside tools of the deep profile.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "binutils-multiarch, default-jre-headless, dexdump, libsmali-java, llvm")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
foreach(script postinst prerm postrm)
  list(APPEND CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/debian/${script})
endforeach()
include(CPack)
