// A workload of many small calls: counts, sorts and matches made-up words.
#include <algorithm>
#include <iostream>
#include <map>
#include <regex>
#include <sstream>
#include <vector>

int main()
{
    std::map<std::string, int> counts;
    std::vector<std::string> words;
    std::regex pattern("[0-9]*a[a-f]+[0-9]");
    long matches = 0;

    for (unsigned i = 0; i < 300000; i++) {
        std::ostringstream word;

        word << std::hex << i * 2654435761U % 1000003;
        words.push_back(word.str());
        counts[words.back()]++;
        matches += std::regex_match(words.back(), pattern);
    }
    std::sort(words.begin(), words.end());
    std::cout << counts.size() << ' ' << matches << ' ' << words[7] << '\n';
}
