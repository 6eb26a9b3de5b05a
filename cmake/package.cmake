# `make package`: a .deb and a tarball of the same tree.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The tdftrace project")
set(CPACK_PACKAGE_DESCRIPTION "Records tracepoints that survive kill -9, and reads OpenJ9's traces.")
set(CPACK_PACKAGE_FILE_NAME tdftrace-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# The cpu probe loads libunwind at run time, where dpkg-shlibdeps cannot see it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libunwind8)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS tzdata)

include(CPack)
