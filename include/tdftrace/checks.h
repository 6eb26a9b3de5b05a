/*
 * Compile-time checks of tracepoint arguments, for generated headers. They evaluate nothing.
 * Define TDFT_NO_TYPE_CHECKS to turn them off.
 */
#ifndef TDFT_CHECKS_H
#define TDFT_CHECKS_H

#ifdef __cplusplus
extern "C++" {
#include <type_traits>

template <class T> struct tdft_traits {
    typedef typename std::decay<T>::type type;
    static const bool integer = std::is_integral<type>::value || std::is_enum<type>::value;
    static const bool real = std::is_floating_point<type>::value;
    static const bool pointer =
        std::is_pointer<type>::value || std::is_same<type, decltype(nullptr)>::value;
};

char tdft_text_probe(const char *);
long tdft_text_probe(...);
template <class T>
typename std::enable_if<std::is_void<T>::value || std::is_same<T, unsigned char>::value ||
                            std::is_same<T, signed char>::value,
                        char>::type
tdft_text_probe(const T *);
}

#define TDFT_ASSERT_TYPE static_assert
#define TDFT_IS_INTEGER(x) tdft_traits<decltype((x))>::integer
#define TDFT_IS_REAL(x) tdft_traits<decltype((x))>::real
#define TDFT_IS_POINTER(x) tdft_traits<decltype((x))>::pointer
#define TDFT_IS_TEXT(x) (sizeof(tdft_text_probe(x)) == 1)
#define TDFT_IS_CONSTANT(x) __builtin_constant_p(x)
#define TDFT_SIZE_OF(x) sizeof(typename tdft_traits<decltype((x))>::type)
#else
/* The comma turns arrays into pointers and bit-fields into plain values. */
#define TDFT_VALUE_OF(x) ((void)0, (x))
#define TDFT_CLASS_OF(x) __builtin_classify_type(TDFT_VALUE_OF(x))
#define TDFT_ASSERT_TYPE __extension__ _Static_assert
#define TDFT_IS_INTEGER(x) (TDFT_CLASS_OF(x) >= 1 && TDFT_CLASS_OF(x) <= 4)
#define TDFT_IS_REAL(x) (TDFT_CLASS_OF(x) == 8)
#define TDFT_IS_POINTER(x) (TDFT_CLASS_OF(x) == 5)
#define TDFT_IS_TEXT(x)                                                                            \
    _Generic(TDFT_VALUE_OF(x), char * : 1, const char * : 1, unsigned char * : 1,                  \
             const unsigned char * : 1, signed char * : 1, const signed char * : 1, void * : 1,    \
             const void * : 1, default : 0)
#define TDFT_IS_CONSTANT(x) __builtin_choose_expr(__builtin_constant_p(x), 1, 0)
/* Of the type, since Clang warns of an array that decays within sizeof. */
#define TDFT_SIZE_OF(x) sizeof(__typeof__(TDFT_VALUE_OF(x)))
#endif

#define TDFT_FITS_INT(x) (TDFT_IS_INTEGER(x) && TDFT_SIZE_OF(x) <= 4)
#define TDFT_FITS_WORD(x) (TDFT_IS_INTEGER(x) && TDFT_SIZE_OF(x) <= sizeof(void *))
#define TDFT_FITS_INT64(x) (TDFT_IS_INTEGER(x) && (TDFT_SIZE_OF(x) == 8 || TDFT_IS_CONSTANT(x)))
#define TDFT_FITS_REAL(x) TDFT_IS_REAL(x)
#define TDFT_FITS_TEXT(x) TDFT_IS_TEXT(x)
#define TDFT_FITS_POINTER(x)                                                                       \
    (TDFT_IS_POINTER(x) ||                                                                         \
     (TDFT_IS_INTEGER(x) && (TDFT_SIZE_OF(x) == sizeof(void *) || TDFT_IS_CONSTANT(x))))

#define TDFT_NEEDS_INT "needs an integer of at most 32 bits"
#define TDFT_NEEDS_WORD "needs an integer no wider than a pointer"
#define TDFT_NEEDS_INT64 "needs a 64-bit integer"
#define TDFT_NEEDS_REAL "needs a floating-point value"
#define TDFT_NEEDS_TEXT "needs a string"
#define TDFT_NEEDS_POINTER "needs a pointer"

#undef TDFT_CHECK
#ifdef TDFT_NO_TYPE_CHECKS
#define TDFT_CHECK(kind, x, place) (void)0
#else
#define TDFT_CHECK(kind, x, place)                                                                 \
    do {                                                                                           \
        TDFT_ASSERT_TYPE(TDFT_FITS_##kind(x), place " " TDFT_NEEDS_##kind);                        \
    } while (0)
#endif

#endif
