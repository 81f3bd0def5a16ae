# Builds TARGET, whose first error must hold ADVICE and come within WITHIN_LINES lines of the compiler's message.
# The chain of includes is not counted.
execute_process(COMMAND ${CMAKE_COMMAND} --build ${BUILD} --target ${TARGET}
  OUTPUT_VARIABLE output ERROR_VARIABLE output)
if(NOT output MATCHES "[^\n]*: error: [^\n]*")
  message(FATAL_ERROR "The mistake compiled:\n${output}")
endif()
set(first_error "${CMAKE_MATCH_0}")
string(FIND "${output}" "${first_error}" end)
string(SUBSTRING "${output}" 0 ${end} before)
string(REGEX MATCHALL "In instantiation of|required from|recursively required" context "${before}")
list(LENGTH context lines)
string(LENGTH "${output}" length)
if(WITHIN_LINES LESS 10 AND length GREATER 20000)
  message(FATAL_ERROR "The advice is lost in ${length} bytes:\n${output}")
endif()
if(NOT first_error MATCHES "${ADVICE}" OR lines GREATER_EQUAL WITHIN_LINES)
  message(FATAL_ERROR "Expected '${ADVICE}' within ${WITHIN_LINES} lines:\n${before}${first_error}")
endif()
