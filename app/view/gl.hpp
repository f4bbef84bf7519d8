#pragma once

#include <epoxy/gl.h>

#include <glm/glm.hpp>

#include <initializer_list>
#include <string_view>
#include <utility>

namespace kinescope::gl {

/// Owns one OpenGL name. Its context must be current when it is made and destroyed.
template <auto* Generate, auto* Delete>
class Object {
 public:
  Object() { (*Generate)(1, &name_); }
  ~Object() { (*Delete)(1, &name_); }
  Object(Object&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
  Object& operator=(Object&& other) noexcept {
    std::swap(name_, other.name_);
    return *this;
  }

  operator GLuint() const { return name_; }

 private:
  GLuint name_ = 0;
};

using Buffer = Object<&glGenBuffers, &glDeleteBuffers>;
using Framebuffer = Object<&glGenFramebuffers, &glDeleteFramebuffers>;
using Renderbuffer = Object<&glGenRenderbuffers, &glDeleteRenderbuffers>;
using Texture = Object<&glGenTextures, &glDeleteTextures>;
using VertexArray = Object<&glGenVertexArrays, &glDeleteVertexArrays>;

/// Linked GLSL 3.30. Each stage's source is the given pieces, one after another.
class Program {
 public:
  using Pieces = std::initializer_list<std::string_view>;

  Program(Pieces vertex, Pieces fragment);
  ~Program() { glDeleteProgram(name_); }
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  void use() const { glUseProgram(name_); }

  // These set uniforms of the program in use.
  void set(const char* name, int value) const { glUniform1i(find(name), value); }
  void set(const char* name, float value) const { glUniform1f(find(name), value); }
  void set(const char* name, glm::vec2 value) const { glUniform2fv(find(name), 1, &value.x); }
  void set(const char* name, glm::vec3 value) const { glUniform3fv(find(name), 1, &value.x); }
  void set(const char* name, glm::vec4 value) const { glUniform4fv(find(name), 1, &value.x); }
  void set(const char* name, const glm::mat4& value) const {
    glUniformMatrix4fv(find(name), 1, GL_FALSE, &value[0].x);
  }

 private:
  GLint find(const char* name) const { return glGetUniformLocation(name_, name); }

  GLuint name_;
};

/// Feeds an attribute with floats from the bound array buffer, for each vertex or each instance.
void feed_attribute(GLuint attribute, int floats, size_t stride, size_t offset,
                    bool per_instance = false);

std::string_view renderer_name();
/// Whether the CPU does the drawing.
bool is_software();

}  // namespace kinescope::gl
