#include "engine/motion/tool_setup.hpp"

#include "engine/robot/tool.hpp"

namespace kinescope {

ToolOffset tool_of(const Workspace& workspace) {
  const Robot& robot = *workspace.robot;
  const int tool = workspace.setup.tool;
  return tool < own_link_count(robot) ? ToolOffset{tool} : robot.tool_offset.value();
}

void set_tool(Workspace& workspace, const ToolOffset& offset) {
  const bool is_plain = offset == ToolOffset{offset.link};
  if (!is_plain && workspace.robot->tool_offset != offset)
    workspace.robot = std::make_shared<Robot>(with_tool_point(*workspace.robot, offset));
  workspace.setup.tool = is_plain ? offset.link : own_link_count(*workspace.robot);
}

void refuse_wrench(const Workspace& workspace, std::string_view work) {
  if (!workspace.setup.wrench.acts()) return;
  throw Error(
      "{} takes no account of a wrench on the tool. Leave it out, or clear a workspace's in the "
      "Setup tab or with --wrench 0,0,0.",
      work);
}

}  // namespace kinescope
