# The program, the libraries with their headers, and the package that find_package(meltemi) reads.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/meltemi)

# Users link meltemi::meltemi, or meltemi::atmosphere to extend that model; the other names are its parts.
set_target_properties(meltemi_driver PROPERTIES EXPORT_NAME meltemi)
set_target_properties(meltemi PROPERTIES EXPORT_NAME impl_library)
set_target_properties(meltemi_driver_host PROPERTIES EXPORT_NAME impl_driver_host)
set_target_properties(meltemi_ranks PROPERTIES EXPORT_NAME impl_ranks)
set_target_properties(meltemi_options PROPERTIES EXPORT_NAME impl_options)
set_target_properties(meltemi_atmosphere PROPERTIES EXPORT_NAME atmosphere)
install(TARGETS meltemi_driver meltemi meltemi_driver_host meltemi_ranks meltemi_options meltemi_atmosphere
  EXPORT meltemi
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT meltemi NAMESPACE meltemi:: FILE meltemiTargets.cmake DESTINATION ${package_folder})
install(CODE "
  set(SOURCES \"${PROJECT_SOURCE_DIR}\")
  get_filename_component(DESTINATION \"${CMAKE_INSTALL_INCLUDEDIR}/meltemi\" ABSOLUTE BASE_DIR \"\${CMAKE_INSTALL_PREFIX}\")")
install(SCRIPT cmake/InstallHeaders.cmake)

set_target_properties(meltemi_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS meltemi_cli)
install(DIRECTORY configs examples DESTINATION ${CMAKE_INSTALL_DATADIR}/meltemi)
install(PROGRAMS tools/climate_figures.py tools/column_figures.py tools/dependencies.sh tools/quicklook.py DESTINATION ${CMAKE_INSTALL_DATADIR}/meltemi/tools)
install(FILES tools/circulation.py tools/requirements.txt DESTINATION ${CMAKE_INSTALL_DATADIR}/meltemi/tools)
install(FILES CHANGELOG.md LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

configure_package_config_file(cmake/meltemiConfig.cmake.in meltemiConfig.cmake
  INSTALL_DESTINATION ${package_folder})
# A program written against a release works with later ones, after the steps in the changelog.
write_basic_package_version_file(meltemiConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/meltemiConfig.cmake ${PROJECT_BINARY_DIR}/meltemiConfigVersion.cmake
  DESTINATION ${package_folder})

set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_GENERATOR TGZ)
string(REGEX REPLACE "[][.+*?^$()|]" "\\\\\\0" root_pattern ${PROJECT_SOURCE_DIR})
# Of the hidden files, only .ci and .clang-* belong to the sources.
set(CPACK_SOURCE_IGNORE_FILES "^${root_pattern}/(build/|output/|\\.[^c])" /__pycache__/)
set(CPACK_VERBATIM_VARIABLES ON)
if(PROJECT_IS_TOP_LEVEL)
  include(CPack)
endif()
