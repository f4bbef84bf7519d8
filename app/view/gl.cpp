#include "app/view/gl.hpp"

#include <array>
#include <string>

#include "kernels/runtime/error.hpp"

namespace kinescope::gl {
namespace {

void attach_stage(GLuint program, GLenum stage, Program::Pieces pieces) {
  std::string source = "#version 330 core\n";
  for (const std::string_view piece : pieces) source += piece;
  const GLuint shader = glCreateShader(stage);
  const char* text = source.c_str();
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);  // It lives on with the program.

  GLint compiled = GL_FALSE;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (compiled == GL_TRUE) return;
  std::array<char, 2048> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  throw Error("{} could not compile a shader: {}", renderer_name(), log.data());
}

}  // namespace

Program::Program(Pieces vertex, Pieces fragment) : name_(glCreateProgram()) {
  attach_stage(name_, GL_VERTEX_SHADER, vertex);
  attach_stage(name_, GL_FRAGMENT_SHADER, fragment);
  glLinkProgram(name_);

  GLint linked = GL_FALSE;
  glGetProgramiv(name_, GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return;
  std::array<char, 2048> log{};
  glGetProgramInfoLog(name_, log.size(), nullptr, log.data());
  throw Error("{} could not link a shader: {}", renderer_name(), log.data());
}

void feed_attribute(GLuint attribute, int floats, size_t stride, size_t offset, bool per_instance) {
  glEnableVertexAttribArray(attribute);
  glVertexAttribPointer(attribute, floats, GL_FLOAT, GL_FALSE, stride,
                        reinterpret_cast<const void*>(offset));  // NOLINT(*-int-to-ptr)
  glVertexAttribDivisor(attribute, per_instance ? 1 : 0);
}

std::string_view renderer_name() { return reinterpret_cast<const char*>(glGetString(GL_RENDERER)); }

bool is_software() {
  return renderer_name().starts_with("llvmpipe") || renderer_name().starts_with("softpipe");
}

}  // namespace kinescope::gl
