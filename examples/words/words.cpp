// Counts the words of each file, all at once. An unreadable file throws, and nobody catches it.
#include "ut_words.h"

#include <cerrno>
#include <fstream>
#include <future>
#include <iostream>
#include <string>
#include <system_error>
#include <vector>

namespace
{
std::size_t count_words(const std::string &path)
{
    Trc_Words_count_Entry(path.c_str());
    std::ifstream file(path);
    if (!file) {
        Trc_Words_count_Failed(path.c_str(), errno);
        throw std::system_error(errno, std::generic_category(), path);
    }
    std::size_t count = 0;
    for (std::string word; file >> word; count++)
        Trc_Words_word(word.size(), word.data());
    Trc_Words_count_Exit(count);
    return count;
}
} // namespace

int main(int argc, char **argv)
{
    std::vector<std::future<std::size_t>> counts;
    for (int i = 1; i < argc; i++)
        counts.push_back(std::async(std::launch::async, count_words, argv[i]));
    std::size_t total = 0;
    for (auto &count : counts)
        total += count.get();
    std::cout << total << '\n';
}
