<?xml version="1.0"?>
<!-- A planar base, a spherical shoulder, a hinge, and a gripper whose fingers mimic each other. -->
<robot name="rover">
  <material name="slate"><color rgba="0.33 0.37 0.44 1"/></material>
  <material name="steel"><color rgba="0.8 0.82 0.85 1"/></material>
  <material name="amber"><color rgba="0.96 0.62 0.16 1"/></material>

  <link name="ground"/>

  <joint name="drive" type="planar">
    <parent link="ground"/>
    <child link="chassis"/>
    <origin xyz="0 0 0"/>
    <axis xyz="0 0 1"/>
  </joint>

  <link name="chassis">
    <inertial>
      <origin xyz="0.02 0 0.08"/>
      <mass value="8"/>
      <inertia ixx="0.07" ixy="0" ixz="0" iyy="0.12" iyz="0" izz="0.18"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.08"/>
      <geometry><box size="0.42 0.3 0.1"/></geometry>
      <material name="slate"/>
    </visual>
    <visual>
      <origin xyz="0.13 0 0.05" rpy="1.5707963 0 0"/>
      <geometry><cylinder radius="0.05" length="0.36"/></geometry>
      <material name="steel"/>
    </visual>
    <visual>
      <origin xyz="-0.13 0 0.05" rpy="1.5707963 0 0"/>
      <geometry><cylinder radius="0.05" length="0.36"/></geometry>
      <material name="steel"/>
    </visual>
  </link>

  <joint name="shoulder" type="spherical">
    <parent link="chassis"/>
    <child link="upper_arm"/>
    <origin xyz="0.05 0 0.16"/>
  </joint>

  <link name="upper_arm">
    <inertial>
      <origin xyz="0 0.01 0.17"/>
      <mass value="1.2"/>
      <inertia ixx="0.013" ixy="0" ixz="0" iyy="0.012" iyz="0" izz="0.001"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0"/>
      <geometry><sphere radius="0.05"/></geometry>
      <material name="amber"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.175"/>
      <geometry><cylinder radius="0.022" length="0.35"/></geometry>
      <material name="steel"/>
    </visual>
  </link>

  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/>
    <child link="forearm"/>
    <origin xyz="0 0 0.35"/>
    <axis xyz="0 1 0"/>
    <limit lower="-1.5" upper="1.1" effort="15" velocity="2.5"/>
  </joint>

  <link name="forearm">
    <inertial>
      <origin xyz="0.15 0 0"/>
      <mass value="0.8"/>
      <inertia ixx="0.0005" ixy="0" ixz="0" iyy="0.007" iyz="0" izz="0.007"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="1.5707963 0 0"/>
      <geometry><cylinder radius="0.035" length="0.07"/></geometry>
      <material name="amber"/>
    </visual>
    <visual>
      <origin xyz="0.15 0 0" rpy="0 1.5707963 0"/>
      <geometry><cylinder radius="0.018" length="0.3"/></geometry>
      <material name="steel"/>
    </visual>
    <visual>
      <origin xyz="0.3 0 0"/>
      <geometry><box size="0.02 0.12 0.04"/></geometry>
      <material name="slate"/>
    </visual>
  </link>

  <joint name="grip" type="prismatic">
    <parent link="forearm"/>
    <child link="left_finger"/>
    <origin xyz="0.31 0 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="0.01" upper="0.05" effort="20" velocity="0.2"/>
  </joint>

  <link name="left_finger">
    <inertial>
      <origin xyz="0.04 0 0"/>
      <mass value="0.05"/>
      <inertia ixx="1e-05" ixy="0" ixz="0" iyy="3e-05" iyz="0" izz="3e-05"/>
    </inertial>
    <visual>
      <origin xyz="0.04 0 0"/>
      <geometry><box size="0.08 0.012 0.025"/></geometry>
      <material name="amber"/>
    </visual>
  </link>

  <joint name="grip_follower" type="prismatic">
    <parent link="forearm"/>
    <child link="right_finger"/>
    <origin xyz="0.31 0 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="-0.05" upper="-0.01" effort="20" velocity="0.2"/>
    <mimic joint="grip" multiplier="-1"/>
  </joint>

  <link name="right_finger">
    <inertial>
      <origin xyz="0.04 0 0"/>
      <mass value="0.05"/>
      <inertia ixx="1e-05" ixy="0" ixz="0" iyy="3e-05" iyz="0" izz="3e-05"/>
    </inertial>
    <visual>
      <origin xyz="0.04 0 0"/>
      <geometry><box size="0.08 0.012 0.025"/></geometry>
      <material name="amber"/>
    </visual>
  </link>

  <joint name="tool_mount" type="fixed">
    <parent link="forearm"/>
    <child link="tool"/>
    <origin xyz="0.37 0 0"/>
  </joint>

  <link name="tool"/>
</robot>
