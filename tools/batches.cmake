# Compiles the sources of each folder as one batch. Most of a file's cost is the templates that it
# shares with its neighbours, which a precompiled header would still compile anew for each file.
#
# Unlike in CMake's unity builds, a source stays out of its batch
# - if one of its private names is also declared earlier in the batch, or in one of its headers;
# - if it was edited since the build folder was made, so that further edits rebuild only that file.

option(GEN_TESTS_BATCHES "Compile the sources of each folder together" ON)

set(first_configured ${PROJECT_BINARY_DIR}/batches/first_configured)
if(NOT EXISTS ${first_configured})
  file(WRITE ${first_configured} "")
endif()

# The names that `code` declares at namespace scope, which clang-format leaves unindented.
# A name too many only costs time.
function(declared_names result code)
  string(REGEX REPLACE "[][;]" "(" code "${code}") # these would split or join CMake's lists
  string(REGEX MATCHALL "\n[A-Za-z_(][^\n]*" lines "\n${code}")
  list(FILTER lines EXCLUDE REGEX "^\n(namespace|using namespace|static_assert)[ (]")
  list(TRANSFORM lines REPLACE " ?({|=|: |//).*" "(") # bodies, values, bases and comments
  string(REGEX MATCHALL "[A-Za-z0-9_:]+[(]" names "${lines}")
  list(TRANSFORM names REPLACE "[(]" "")
  list(FILTER names EXCLUDE REGEX "::|^(const|noexcept|override|void|bool|int)$")
  set(${result} ${names} PARENT_SCOPE)
endfunction()

# The names that `source` declares as static, or in anonymous namespaces.
function(private_names result source)
  file(READ ${source} code)
  string(REGEX REPLACE "[][;]" "(" code "\n${code}")
  string(REGEX MATCHALL "\nstatic [^\n]*" statics "${code}")
  string(REGEX MATCH "\nnamespace {.*\n}  // namespace\n|\nnamespace {.*" anonymous "${code}")
  declared_names(names "${statics}${anonymous}")
  set(${result} ${names} PARENT_SCOPE)
endfunction()

# The names in those of our headers that the given sources include, directly or not.
function(included_names result)
  set(all "")
  set(seen "")
  set(waiting ${ARGN})
  while(waiting)
    list(POP_FRONT waiting path)
    if(path IN_LIST seen OR NOT EXISTS ${path})
      continue()
    endif()
    list(APPEND seen ${path})
    file(READ ${path} code)
    string(REGEX MATCHALL "#include \"[^\"]+" headers "${code}")
    list(TRANSFORM headers REPLACE "#include \"" "${PROJECT_SOURCE_DIR}/")
    list(APPEND waiting ${headers})
    if(NOT path IN_LIST ARGN)
      declared_names(names "${code}")
      list(APPEND all ${names})
    endif()
  endwhile()
  set(${result} ${all} PARENT_SCOPE)
endfunction()

# Those of the given sources that can share a batch.
function(choose_batch result)
  included_names(taken ${ARGN})
  set(members "")
  foreach(source IN LISTS ARGN)
    private_names(names ${source})
    set(clashes "")
    foreach(name IN LISTS names)
      if(name IN_LIST taken)
        list(APPEND clashes ${name})
      endif()
    endforeach()
    if(clashes)
      message(VERBOSE "${source} is compiled alone, as others declare: ${clashes}")
    elseif(NOT ${source} IS_NEWER_THAN ${first_configured})
      list(APPEND members ${source})
      list(APPEND taken ${names})
    endif()
  endforeach()
  set(${result} ${members} PARENT_SCOPE)
endfunction()

# Adds the sources that lie directly in `folder` to `target`, whose libraries must be set already.
function(add_folder target folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  set(members "")
  if(GEN_TESTS_BATCHES)
    choose_batch(members ${sources})
  endif()
  if(members)
    list_for_tools(${target} ${members})
    list(REMOVE_ITEM sources ${members})
    # Relative paths let ccache find the batch again in another copy of the project.
    set(includes "")
    foreach(member IN LISTS members)
      file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${member})
      string(APPEND includes "#include \"${path}\"\n")
    endforeach()
    cmake_path(GET path PARENT_PATH name)
    set(batch ${PROJECT_BINARY_DIR}/batches/${name}.cpp)
    file(CONFIGURE OUTPUT ${batch} CONTENT "${includes}")
    list(PREPEND sources ${batch})
  endif()
  target_sources(${target} PRIVATE ${sources})
endfunction()

# A target that is never built gives each source its own entry in compile_commands.json.
function(list_for_tools target)
  set(listing ${target}_sources)
  if(NOT TARGET ${listing})
    add_library(${listing} OBJECT EXCLUDE_FROM_ALL)
    get_target_property(libraries ${target} LINK_LIBRARIES)
    target_link_libraries(${listing} PRIVATE ${libraries})
    target_include_directories(${listing} PRIVATE ${PROJECT_SOURCE_DIR})
  endif()
  target_sources(${listing} PRIVATE ${ARGN})
endfunction()
