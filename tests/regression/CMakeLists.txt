find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

# A shipped config without an entry in cases.toml fails.
file(GLOB configs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/*.yml)
foreach(config ${configs})
  cmake_path(GET config STEM case)
  add_test(NAME Regression.${case}
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/regression.py $<TARGET_FILE:meltemi_cli> ${case})
  set_tests_properties(Regression.${case} PROPERTIES LABELS regression SKIP_RETURN_CODE 77)
endforeach()
