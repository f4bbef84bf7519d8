#pragma once

#include <memory>
#include <optional>

#include "app/workbench/jobs.hpp"

namespace kinescope {

/// An answer that a worker finds, one job at a time. Questions that change meanwhile are passed
/// over for the latest.
template <class Question, class Answer>
class Errand {
 public:
  Errand() = default;
  explicit Errand(Jobs::Manner manner) : manner_(manner) {}

  /// `make_work` runs at once, if at all, and gives a function for the worker that owns all it
  /// uses.
  template <class MakeWork>
  void ask(Jobs& jobs, const char* label, const Question& question, MakeWork make_work) {
    if (is_busy() || question == question_) return;
    question_ = question;
    shelf_->is_answered = false;
    jobs.start(
        label,
        [shelf = shelf_, work = make_work()] {
          return [shelf, answer = work()] { *shelf = {answer, true}; };
        },
        manner_);
  }

  /// The last that was found, to whichever question.
  const std::optional<Answer>& answer() const { return shelf_->answer; }
  bool answers(const Question& question) const {
    return shelf_->is_answered && question == question_;
  }
  /// The job has then told the user why.
  bool has_failed() const { return question_ && !is_busy() && !shelf_->is_answered; }
  bool is_busy() const { return shelf_.use_count() > 1; }
  /// Lets go of the answer, unless a job is under way.
  void forget() {
    if (is_busy()) return;
    question_.reset();
    *shelf_ = {};
  }

 private:
  struct Shelf {
    std::optional<Answer> answer;
    bool is_answered = false;
  };

  Jobs::Manner manner_ = Jobs::Manner::announced;
  std::optional<Question> question_;
  /// A job shares it, as that may end after the errand does.
  std::shared_ptr<Shelf> shelf_ = std::make_shared<Shelf>();
};

}  // namespace kinescope
