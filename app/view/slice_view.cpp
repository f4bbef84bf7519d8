#include "app/view/slice_view.hpp"

#include "app/view/palette.hpp"
#include "app/view/shaders.hpp"

namespace kinescope {

SliceView::SliceView() : program_({shaders::layer_vertex}, {shaders::slice}) {}

GLuint SliceView::draw(const std::shared_ptr<ConfigurationSlice>& slice, glm::ivec2 size) {
  using Cell = ConfigurationSlice::Cell;
  if (std::exchange(slice_, slice).lock() != slice)
    cells_.emplace(slice->most_cells() * sizeof(Cell), slice->stream().device());
  const bool has_size = target_ && target_->size() == size;
  if (has_size && slice->is_finished()) return target_->texture();
  if (!slice->is_finished()) {
    cells_->write(slice->cells_touched() * sizeof(Cell), slice->stream(),
                  [&](std::byte* first) { slice->queue_band(reinterpret_cast<Cell*>(first)); });
  }
  if (!has_size) target_.emplace(size, 0);

  target_->bind();
  program_.use();
  for (const auto& [name, grid] : {std::pair{"coarse", slice->coarse()}, {"fine", slice->fine()}})
    program_.set(name, glm::vec3(grid.side, grid.rows, grid.first_cell()));
  program_.set("carried", static_cast<float>(slice->world().carried));
  program_.set("colours", glm::mat4(palette::free_space, palette::meets_itself,
                                    palette::meets_obstacle, glm::vec4(0)));
  cells_->bind_as_texture(GL_RG32F);
  glBindVertexArray(array_);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  return target_->texture();
}

}  // namespace kinescope
