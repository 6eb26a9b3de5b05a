# cmake -DOUTPUT=x.c -DINPUT=page.css -P embed.cmake writes the file as the C string page_css.
get_filename_component(name ${INPUT} NAME)
string(MAKE_C_IDENTIFIER ${name} name)
file(READ ${INPUT} bytes HEX)
string(REGEX REPLACE "(..)" "(char)0x\\1,\n" bytes "${bytes}")
file(WRITE ${OUTPUT} "const char ${name}[] = {\n${bytes}0};\n")
