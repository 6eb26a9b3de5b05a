# cmake -DFOLDER=src/views/page -DOUTPUT=page.c -P embed-page.cmake writes the C string page_html.
#
# The scripts are modules, so that linters see what each one uses. A page that loads nothing can
# have only one, so they are joined without their imports, with main.js last. Their top-level names
# must therefore differ, and no other may use an import while it loads.
file(GLOB modules ${FOLDER}/*.js)
list(REMOVE_ITEM modules ${FOLDER}/main.js)
set(script "")
foreach(module IN LISTS modules ITEMS ${FOLDER}/main.js)
    file(READ ${module} text)
    string(REGEX REPLACE "\nimport [^;]*;" "" text "${text}")
    string(REPLACE "\nexport " "\n" text "${text}")
    string(APPEND script "${text}")
endforeach()

# The page's policy lets only this script run, and names it by its hash in base 64.
string(SHA256 hash "${script}")
set(digits ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/)
set(script_hash "")
foreach(at RANGE 0 63 3)
    string(SUBSTRING ${hash}00 ${at} 3 twelve_bits)
    math(EXPR high "0x${twelve_bits} / 64")
    math(EXPR low "0x${twelve_bits} % 64")
    string(SUBSTRING ${digits} ${high} 1 high)
    string(SUBSTRING ${digits} ${low} 1 low)
    string(APPEND script_hash ${high}${low})
endforeach()
string(REGEX REPLACE ".$" "=" script_hash ${script_hash})

file(READ ${FOLDER}/page.css style)
file(READ ${FOLDER}/page.html page)
string(REPLACE "{{style}}" "${style}" page "${page}")
string(REPLACE "{{script-hash}}" "${script_hash}" page "${page}")
string(REPLACE "{{script}}" "${script}" page "${page}")
string(HEX "${page}" bytes)
string(REGEX REPLACE "(..)" "(char)0x\\1,\n" bytes "${bytes}")
file(WRITE ${OUTPUT} "const char page_html[] = {\n${bytes}0};\n")
