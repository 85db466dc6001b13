# Writes shoal.1 in the working folder, taking the commands and options from the program's own help.
# Run as: cmake -DSHOAL=PROGRAM -DVERSION=NUMBER -P manual.cmake

function(read_help result)
    execute_process(COMMAND ${SHOAL} ${ARGN} --help OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
    set(${result} "${text}" PARENT_SCOPE)
endfunction()

read_help(overview)
string(REGEX MATCHALL "\n  [a-z]+  " commands "${overview}")
set(COMMANDS "")
foreach(command ${commands})
    string(STRIP ${command} command)
    read_help(help ${command})
    string(REPLACE "\\" "\\e" help "${help}")
    string(REGEX REPLACE "\n([.'])" "\n\\\\&\\1" help "${help}")
    string(REGEX REPLACE "^usage: ([^\n]*)" ".SS \\1" help "${help}")
    string(REGEX REPLACE "\n  (-[^ \n]*( [^ \n]+)*)  +" "\n.TP\n.B \\1\n" help "${help}")
    string(REGEX REPLACE "\n\n+" "\n" help "${help}")
    string(REPLACE "-" "\\-" help "${help}")
    string(APPEND COMMANDS "${help}")
endforeach()
string(STRIP "${COMMANDS}" COMMANDS)
configure_file(${CMAKE_CURRENT_LIST_DIR}/shoal.1.in shoal.1 @ONLY)
