<?xml version="1.0"?>
<!-- A cart of 1 kg on a rail, with 0.2 kg on a pole of 0.5 m. The pole is upright at zero. -->
<robot name="cart_pole">
  <material name="slate"><color rgba="0.33 0.37 0.44 1"/></material>
  <material name="steel"><color rgba="0.8 0.82 0.85 1"/></material>
  <material name="amber"><color rgba="0.96 0.62 0.16 1"/></material>

  <link name="rail">
    <visual>
      <origin xyz="0 0 0.6"/>
      <geometry><box size="0.03 2.2 0.03"/></geometry>
      <material name="slate"/>
    </visual>
    <visual>
      <origin xyz="0 1.1 0.31"/>
      <geometry><box size="0.04 0.04 0.62"/></geometry>
      <material name="slate"/>
    </visual>
    <visual>
      <origin xyz="0 -1.1 0.31"/>
      <geometry><box size="0.04 0.04 0.62"/></geometry>
      <material name="slate"/>
    </visual>
  </link>

  <joint name="slide" type="prismatic">
    <parent link="rail"/>
    <child link="cart"/>
    <origin xyz="0 0 0.6"/>
    <axis xyz="0 1 0"/>
    <limit lower="-1" upper="1" effort="30" velocity="3" acceleration="6" jerk="60"/>
  </joint>

  <link name="cart">
    <inertial>
      <origin xyz="0 0 0"/>
      <mass value="1"/>
      <inertia ixx="0.003" ixy="0" ixz="0" iyy="0.001" iyz="0" izz="0.003"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0"/>
      <geometry><box size="0.08 0.16 0.08"/></geometry>
      <material name="steel"/>
    </visual>
  </link>

  <joint name="pivot" type="continuous">
    <parent link="cart"/>
    <child link="pole"/>
    <origin xyz="0.05 0 0"/>
    <axis xyz="1 0 0"/>
    <limit effort="20" velocity="8" acceleration="12" jerk="120"/>
  </joint>

  <link name="pole">
    <inertial>
      <origin xyz="0 0 0.5"/>
      <mass value="0.2"/>
      <inertia ixx="0" ixy="0" ixz="0" iyy="0" iyz="0" izz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.25"/>
      <geometry><cylinder radius="0.008" length="0.5"/></geometry>
      <material name="steel"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.5"/>
      <geometry><sphere radius="0.04"/></geometry>
      <material name="amber"/>
    </visual>
  </link>

  <joint name="pole_end" type="fixed">
    <parent link="pole"/>
    <child link="tip"/>
    <origin xyz="0 0 0.5"/>
  </joint>

  <link name="tip"/>
</robot>
