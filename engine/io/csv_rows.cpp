#include "engine/io/csv_rows.hpp"

#include <algorithm>

#include "engine/io/pipeline.hpp"

namespace kinescope {
namespace {

std::string_view unpadded(std::string_view cell) {
  while (cell.starts_with(' ') || cell.starts_with('\t')) cell.remove_prefix(1);
  while (cell.ends_with(' ') || cell.ends_with('\t')) cell.remove_suffix(1);
  return cell;
}

}  // namespace

bool CsvRows::next() {
  while (at_ < text_.size()) {
    line_ = next_line_++;
    cells_.clear();
    cells_.push_back(take_cell());
    while (take(separator_)) cells_.push_back(take_cell());
    take('\r');
    take('\n');
    if (!std::ranges::all_of(cells_, &std::string_view::empty)) return true;
  }
  return false;
}

bool CsvRows::take(char letter) {
  const bool is_next = text_.substr(at_).starts_with(letter);
  at_ += is_next;
  return is_next;
}

std::string_view CsvRows::take_cell() {
  while (at_ < text_.size() && text_[at_] == ' ') ++at_;
  const size_t first = at_;
  if (text_.substr(at_).starts_with('"')) skip_quoted();
  const auto is_end = [&](char letter) {
    return letter == separator_ || letter == '\n' || letter == '\r';
  };
  at_ = std::find_if(text_.begin() + at_, text_.end(), is_end) - text_.begin();
  const std::string_view cell = unpadded(text_.substr(first, at_ - first));
  const bool is_quoted = cell.size() >= 2 && cell.starts_with('"') && cell.ends_with('"');
  return is_quoted ? unpadded(cell.substr(1, cell.size() - 2)) : cell;
}

void CsvRows::skip_quoted() {
  const size_t first = at_;
  // A doubled quote closes the text, and opens it again.
  while (text_.substr(at_).starts_with('"')) {
    const size_t closing = text_.find('"', at_ + 1);
    has_open_quote_ = closing == std::string_view::npos;
    at_ = has_open_quote_ ? text_.size() : closing + 1;
  }
  next_line_ += count_line_ends(text_.substr(first, at_ - first));
}

std::vector<std::string> CsvRows::texts() const {
  std::vector<std::string> texts(cells_.begin(), cells_.end());
  for (std::string& text : texts) {
    for (size_t at = 0; (at = text.find("\"\"", at)) < text.size(); ++at) text.erase(at, 1);
  }
  return texts;
}

}  // namespace kinescope
