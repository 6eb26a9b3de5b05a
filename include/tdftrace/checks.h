/*
 * Compile-time checks of tracepoint arguments, for generated headers. They evaluate nothing.
 * Define TDFT_NO_TYPE_CHECKS to turn them off.
 *
 * TDFT_EXAMINE(kind, x) declares tdft_type, which the TDFT_IS_ macros ask about.
 */
#ifndef TDFT_CHECKS_H
#define TDFT_CHECKS_H

#ifdef __cplusplus
extern "C++" {
#include <type_traits>

template <class T> struct tdft_traits {
    static const bool integer = std::is_integral<T>::value || std::is_enum<T>::value;
    static const bool real = std::is_floating_point<T>::value;
    static const bool pointer =
        std::is_pointer<T>::value || std::is_same<T, decltype(nullptr)>::value;
    static const unsigned size = sizeof(T);
};

/* By value, which turns arrays into pointers and bit-fields into plain values. */
template <class T> tdft_traits<T> tdft_value_probe(T /* value */)
{
    return {};
}

std::true_type tdft_text_probe(const char *);
std::false_type tdft_text_probe(...);
template <class T>
typename std::enable_if<std::is_void<T>::value || std::is_same<T, unsigned char>::value ||
                            std::is_same<T, signed char>::value,
                        std::true_type>::type
tdft_text_probe(const T *);

/* std::string, std::string_view and their like. Naming them would need their slow headers. */
template <class T>
using tdft_if_string_object = typename std::enable_if<
    std::is_same<typename T::traits_type::char_type, char>::value &&
    std::is_same<decltype(static_cast<const T *>(nullptr)->data()), const char *>::value &&
    !std::is_convertible<T, const char *>::value>::type;
struct tdft_string_object : std::false_type {
};
template <class T, class = tdft_if_string_object<T>> tdft_string_object tdft_text_probe(const T &);
}

/* The comma keeps GCC from warning that NULL is taken for an integer. */
#define TDFT_PROBE_VALUE(x) tdft_value_probe(((void)0, (x)))
#define TDFT_PROBE_INT TDFT_PROBE_VALUE
#define TDFT_PROBE_WORD TDFT_PROBE_VALUE
#define TDFT_PROBE_INT64 TDFT_PROBE_VALUE
#define TDFT_PROBE_REAL TDFT_PROBE_VALUE
#define TDFT_PROBE_POINTER TDFT_PROBE_VALUE
#define TDFT_PROBE_TEXT tdft_text_probe
#define TDFT_PROBE_STRING tdft_text_probe

/* Through variables: a lambda or co_await may not stand in decltype or in a constant expression. */
#define TDFT_EXAMINE(kind, x)                                                                      \
    __attribute__((unused)) auto tdft_probed = TDFT_PROBE_##kind(x);                               \
    typedef decltype(tdft_probed) tdft_type
#define TDFT_EXAMINE_CONSTANT(x)                                                                   \
    __attribute__((unused)) const bool tdft_is_constant = __builtin_constant_p(x)
#define TDFT_ASSERT_TYPE static_assert
#define TDFT_IS_INTEGER tdft_type::integer
#define TDFT_IS_REAL tdft_type::real
#define TDFT_IS_POINTER tdft_type::pointer
#define TDFT_IS_TEXT tdft_type::value
#define TDFT_IS_STRING_OBJECT std::is_same<tdft_type, tdft_string_object>::value
#define TDFT_IS_BIT_FIELD false
#define TDFT_SIZE tdft_type::size
#else
/* The comma turns arrays into pointers and bit-fields into plain values. */
#define TDFT_EXAMINE(kind, x) typedef __typeof__((void)0, (x)) tdft_type
#define TDFT_EXAMINE_CONSTANT(x)                                                                   \
    enum {                                                                                         \
        tdft_is_constant = __builtin_choose_expr(__builtin_constant_p(x), 1, 0)                    \
    }
#define TDFT_ASSERT_TYPE __extension__ _Static_assert
#define TDFT_VALUE (*(tdft_type *)0)
#define TDFT_CLASS __builtin_classify_type(TDFT_VALUE)
#define TDFT_IS_INTEGER (TDFT_CLASS >= 1 && TDFT_CLASS <= 4)
#define TDFT_IS_REAL (TDFT_CLASS == 8)
#define TDFT_IS_POINTER (TDFT_CLASS == 5)
#define TDFT_IS_TEXT                                                                               \
    _Generic(TDFT_VALUE, char * : 1, const char * : 1, unsigned char * : 1,                        \
             const unsigned char * : 1, signed char * : 1, const signed char * : 1, void * : 1,    \
             const void * : 1, default : 0)
#define TDFT_IS_STRING_OBJECT 0
/* GCC gives a bit-field a type of its own width, and forgets the one that it was declared with. */
#define TDFT_IS_BIT_FIELD                                                                          \
    _Generic(TDFT_VALUE, _Bool : 0, char : 0, signed char : 0, unsigned char : 0, short : 0,       \
             unsigned short : 0, int : 0, unsigned : 0, long : 0, unsigned long : 0, default       \
             : TDFT_SIZE < 8)
#define TDFT_SIZE sizeof(tdft_type)
#endif

#define TDFT_FITS_INT (TDFT_IS_INTEGER && TDFT_SIZE <= 4)
#define TDFT_FITS_WORD (TDFT_IS_INTEGER && TDFT_SIZE <= sizeof(void *))
#define TDFT_FITS_INT64                                                                            \
    (TDFT_IS_INTEGER && (TDFT_SIZE == 8 || tdft_is_constant || TDFT_IS_BIT_FIELD))
#define TDFT_FITS_REAL TDFT_IS_REAL
#define TDFT_FITS_TEXT TDFT_IS_TEXT
#define TDFT_FITS_STRING (TDFT_IS_TEXT || TDFT_IS_STRING_OBJECT)
#define TDFT_FITS_POINTER                                                                          \
    (TDFT_IS_POINTER || (TDFT_IS_INTEGER && (TDFT_SIZE == sizeof(void *) || tdft_is_constant)))

#define TDFT_NEEDS_INT "needs an integer of at most 32 bits"
#define TDFT_NEEDS_WORD "needs an integer no wider than a pointer"
#define TDFT_NEEDS_INT64 "needs a 64-bit integer"
#define TDFT_NEEDS_REAL "needs a floating-point value"
#define TDFT_NEEDS_TEXT "needs a string"
#define TDFT_NEEDS_STRING TDFT_NEEDS_TEXT
#define TDFT_NEEDS_POINTER "needs a pointer"

#undef TDFT_CHECK
#ifdef TDFT_NO_TYPE_CHECKS
#define TDFT_CHECK(kind, x, place) (void)0
#else
/* Each copy of x has a block of its own, since it may declare a type. */
#define TDFT_CHECK(kind, x, place)                                                                 \
    do {                                                                                           \
        if (0) {                                                                                   \
            TDFT_EXAMINE(kind, x);                                                                 \
            {                                                                                      \
                TDFT_EXAMINE_CONSTANT(x);                                                          \
                TDFT_ASSERT_TYPE(TDFT_FITS_##kind, place " " TDFT_NEEDS_##kind);                   \
            }                                                                                      \
        }                                                                                          \
    } while (0)
#endif

/*
 * A tracepoint's last argument takes all remaining commas, as those of f<A, B>() or (T){1, 2}.
 * Only the compiler can tell them from an argument too many, which this built-in refuses.
 */
#define TDFT_ONE_ARGUMENT(...)                                                                     \
    do {                                                                                           \
        if (0)                                                                                     \
            (void)__builtin_constant_p(__VA_ARGS__);                                               \
    } while (0)

#endif
