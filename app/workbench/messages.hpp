#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace kinescope {

struct Message {
  std::string text;
  bool is_error = false;
  double age = 0;
};

/// What the user has yet to read. Errors stay until they are dismissed, and news expires.
struct Messages {
  std::vector<Message> shown;

  void tell(std::string text) { add({std::move(text), false}); }
  void report(std::string text) { add({std::move(text), true}); }

  bool has_news() const { return !std::ranges::all_of(shown, &Message::is_error); }

  void advance(double seconds) {
    constexpr double news_seconds = 6;
    for (Message& message : shown) message.age += seconds;
    std::erase_if(shown,
                  [](const Message& old) { return !old.is_error && old.age > news_seconds; });
  }

 private:
  void add(Message message) {
    constexpr size_t most = 4;
    std::erase_if(shown, [&](const Message& old) { return old.text == message.text; });
    if (shown.size() == most) shown.erase(shown.begin());
    shown.push_back(std::move(message));
  }
};

}  // namespace kinescope
