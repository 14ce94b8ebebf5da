// Reads the arguments of a C++ function, and prints its result as JSON.
// It comes before the source, whose macros must not change it. ojrun has checked the input.

#if __has_include(<bits/stdc++.h>)
#include <bits/stdc++.h>
#else
#include <algorithm>
#include <array>
#include <bitset>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <functional>
#include <iomanip>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <queue>
#include <random>
#include <set>
#include <sstream>
#include <stack>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>
#endif

using namespace std;

struct ListNode;
struct TreeNode;

namespace ojrun {

// <unistd.h> would take names such as `link` and `pipe` from the source.
extern "C" int dup(int) noexcept;
extern "C" int dup2(int, int) noexcept;

// The real standard output. From here on, what the source prints goes to standard error.
static FILE* const result_stream = [] {
    FILE* stream = fdopen(dup(1), "w");
    dup2(2, 1);
    return stream;
}();

template <class T>
constexpr bool is_list = std::is_same_v<T, ListNode*>;
template <class T>
constexpr bool is_tree = std::is_same_v<T, TreeNode*>;

class Reader {
public:
    // The number of the method that the current line calls.
    int method = 0;

    Reader() {
        char buffer[1 << 16];
        while (size_t count = std::fread(buffer, 1, sizeof buffer, stdin)) {
            text.append(buffer, count);
        }
    }

    // Moves to the next line. Returns false if there is none.
    bool next_call() {
        at = text.find('[', at);
        if (at == std::string::npos) return false;
        at++;
        method = read<int>();
        return true;
    }

    template <class T>
    T read() {
        skip(',');
        if constexpr (std::is_same_v<T, bool>) {
            bool value = text[at] == 't';
            at += value ? 4 : 5;
            return value;
        } else if constexpr (std::is_same_v<T, char>) {
            return read_string()[0];
        } else if constexpr (std::is_same_v<T, std::string>) {
            return read_string();
        } else if constexpr (std::is_arithmetic_v<T>) {
            return read_number<T>();
        } else if constexpr (is_list<T>) {
            return read_list<std::remove_pointer_t<T>>();
        } else if constexpr (is_tree<T>) {
            return read_tree<std::remove_pointer_t<T>>();
        } else {
            T items;
            for (skip('['); !skip(']');) items.push_back(read<typename T::value_type>());
            // Sanitizers find a read past the end only if there is no spare capacity.
            items.shrink_to_fit();
            return items;
        }
    }

private:
    std::string text;
    size_t at = 0;

    bool skip(char expected) {
        if (text[at] != expected) return false;
        at++;
        return true;
    }

    template <class T>
    T read_number() {
        char* end;
        T value;
        if constexpr (std::is_floating_point_v<T>) {
            value = std::strtold(&text[at], &end);
        } else if constexpr (std::is_signed_v<T>) {
            value = std::strtoll(&text[at], &end, 10);
        } else {
            value = std::strtoull(&text[at], &end, 10);
        }
        at = end - text.data();
        return value;
    }

    std::string read_string() {
        std::string value;
        for (skip('"'); !skip('"');) {
            if (!skip('\\')) {
                value += text[at++];
            } else if (skip('u')) {
                value += char(std::stoi(text.substr(at, 4), nullptr, 16));
                at += 4;
            } else {
                value += skip('n') ? '\n' : text[at++];
            }
        }
        return value;
    }

    template <class Node>
    Node* read_node() {
        skip(',');
        if (text[at] != 'n') return new Node{read<decltype(Node::val)>()};
        at += 4;
        return nullptr;
    }

    template <class Node>
    Node* read_list() {
        Node* head = nullptr;
        Node** place = &head;
        for (skip('['); !skip(']'); place = &(*place)->next) *place = read_node<Node>();
        return head;
    }

    template <class Node>
    Node* read_tree() {
        Node* root = nullptr;
        std::vector<Node**> places{&root};
        skip('[');
        for (size_t index = 0; !skip(']'); index++) {
            if (Node* node = read_node<Node>()) {
                *places[index] = node;
                places.push_back(&node->left);
                places.push_back(&node->right);
            }
        }
        return root;
    }
};

class Writer {
public:
    std::string text;

    template <class T>
    void write(const T& value) {
        if constexpr (std::is_same_v<T, bool>) {
            text += value ? "true" : "false";
        } else if constexpr (std::is_same_v<T, char>) {
            write_string({&value, 1});
        } else if constexpr (std::is_convertible_v<T, std::string_view>) {
            write_string(value);
        } else if constexpr (std::is_floating_point_v<T>) {
            write_float(value);
        } else if constexpr (std::is_integral_v<T>) {
            text += std::to_string(value);
        } else if constexpr (is_list<T>) {
            text += '[';
            for (auto* node = value; node; node = node->next) write_item(node->val);
            text += ']';
        } else if constexpr (is_tree<T>) {
            write_tree(value);
        } else {
            text += '[';
            for (const auto& item : value) write_item<typename T::value_type>(item);
            text += ']';
        }
    }

    void print() {
        text += '\n';
        std::fwrite(text.data(), 1, text.size(), result_stream);
        std::fflush(result_stream);
    }

private:
    template <class T>
    void write_item(const T& item) {
        if (text.back() != '[') text += ',';
        write(item);
    }

    void write_string(std::string_view value) {
        text += '"';
        for (unsigned char letter : value) {
            if (letter == '"' || letter == '\\') text += '\\';
            if (letter >= ' ') {
                text += letter;
            } else {
                char escape[8];
                std::snprintf(escape, sizeof escape, "\\u%04x", letter);
                text += escape;
            }
        }
        text += '"';
    }

    void write_float(double value) {
        if (!std::isfinite(value)) {
            text += std::isnan(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity";
            return;
        }
        char digits[32];
        std::snprintf(digits, sizeof digits, "%.15g", value);
        if (std::strtod(digits, nullptr) != value) {
            std::snprintf(digits, sizeof digits, "%.17g", value);
        }
        text += digits;
        if (!std::strpbrk(digits, ".e")) text += ".0";
    }

    template <class Node>
    void write_tree(Node* root) {
        std::vector<Node*> nodes{root};
        for (size_t index = 0; index < nodes.size(); index++) {
            if (Node* node = nodes[index]) {
                nodes.push_back(node->left);
                nodes.push_back(node->right);
            }
        }
        while (!nodes.empty() && !nodes.back()) nodes.pop_back();
        text += '[';
        for (Node* node : nodes) {
            if (node) {
                write_item(node->val);
            } else {
                text += ",null";
            }
        }
        text += ']';
    }
};

}  // namespace ojrun
