#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kinescope {

/// Cuts CSV text into rows and cells, as in RFC 4180, but with any separator and any line end.
class CsvRows {
 public:
  /// `text` starts on `line`.
  CsvRows(std::string_view text, char separator, size_t line = 1)
      : text_(text), separator_(separator), next_line_(line) {}

  /// Moves to the next row that is not blank. False if there is none.
  bool next();

  /// Without the spaces and quotes around them. Quotes inside are still doubled.
  const std::vector<std::string_view>& cells() const { return cells_; }
  /// The cells as they were typed.
  std::vector<std::string> texts() const;
  size_t line() const { return line_; }
  /// Where the row after this one starts.
  size_t next_offset() const { return at_; }
  size_t next_line() const { return next_line_; }
  bool has_open_quote() const { return has_open_quote_; }

 private:
  /// Steps over it, if it comes next.
  bool take(char letter);
  std::string_view take_cell();
  void skip_quoted();

  std::string_view text_;
  char separator_;
  size_t at_ = 0;
  size_t line_ = 0;
  size_t next_line_;
  bool has_open_quote_ = false;
  std::vector<std::string_view> cells_;
};

}  // namespace kinescope
