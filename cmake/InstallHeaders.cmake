# Installs the headers that users include, and those that these need. It runs at install time, with SOURCES and
# DESTINATION set.
set(waiting
  core/core.hpp
  layouts/ranks/mpi.hpp
  models/atmosphere/atmosphere.hpp
  models/atmosphere/extensions.hpp
  models/atmosphere/process.hpp
  models/driver/driver.hpp
  models/radiation/ozone.hpp
  models/radiation/rrtmgp.hpp
  operators/operators.hpp)
set(installed)
while(waiting)
  list(POP_FRONT waiting header)
  list(FIND installed ${header} position)
  if(position EQUAL -1)
    list(APPEND installed ${header})
    get_filename_component(folder ${header} DIRECTORY)
    file(INSTALL ${SOURCES}/${header} DESTINATION ${DESTINATION}/${folder})
    file(STRINGS ${SOURCES}/${header} includes REGEX "^#include <meltemi/")
    list(TRANSFORM includes REPLACE "^#include <meltemi/(.*)>.*" "\\1")
    list(APPEND waiting ${includes})
  endif()
endwhile()
