// Functions whose demangled names have many forms.
#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace
{
struct Gauge {
    explicit operator bool() const
    {
        return true;
    }
    explicit operator std::string() const
    {
        return "full";
    }
    int operator[](int index) const
    {
        return index;
    }
    static void *operator new[](size_t size)
    {
        return ::operator new(size);
    }
    static void operator delete[](void *block)
    {
        ::operator delete(block);
    }
};

template <typename T> auto twice(T value) -> decltype(value + value)
{
    return value + value;
}
} // namespace

std::string label()
{
    return "label";
}

int main()
{
    std::vector<int> numbers = {3, 1, 2};
    std::sort(numbers.begin(), numbers.end(), [](int a, int b) { return a > b; });
    std::map<std::string, std::function<int(int)>> table;
    table[label()] = [](int value) { return twice(value); };
    std::unique_ptr<Gauge[]> gauges(new Gauge[1]);
    return gauges[0] && std::string(gauges[0]) == "full" ? table["label"](gauges[0][0]) : 1;
}
