# squall_embed_problems(TARGET) lists the files under problems/, with their text, in
# shipped_problems.inc for src/case/shipped.cpp. Editing or adding one makes the list again.
function(squall_embed_problems target)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/problems/*.toml)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(entries "")
  foreach(file IN LISTS files)
    cmake_path(GET file STEM name)
    file(READ ${file} text)
    string(APPEND entries "embed(\"${name}\", R\"toml(${text})toml\"),\n")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/shipped_problems.inc CONTENT "@entries@" @ONLY)
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/generated)
endfunction()
