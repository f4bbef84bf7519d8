<?xml version="1.0"?>
<!-- Two point masses of 1 kg on rods of 0.4 m. Both hang at zero. -->
<robot name="double_pendulum">
  <material name="slate"><color rgba="0.33 0.37 0.44 1"/></material>
  <material name="steel"><color rgba="0.8 0.82 0.85 1"/></material>
  <material name="amber"><color rgba="0.96 0.62 0.16 1"/></material>

  <link name="stand">
    <visual>
      <origin xyz="-0.08 0 0.01"/>
      <geometry><box size="0.3 0.3 0.02"/></geometry>
      <material name="slate"/>
    </visual>
    <visual>
      <origin xyz="-0.08 0 0.525"/>
      <geometry><box size="0.05 0.05 1.05"/></geometry>
      <material name="slate"/>
    </visual>
    <visual>
      <origin xyz="-0.03 0 1" rpy="0 1.5707963 0"/>
      <geometry><cylinder radius="0.02" length="0.08"/></geometry>
      <material name="steel"/>
    </visual>
  </link>

  <joint name="shoulder" type="continuous">
    <parent link="stand"/>
    <child link="upper"/>
    <origin xyz="0 0 1"/>
    <axis xyz="1 0 0"/>
    <limit effort="20" velocity="8" acceleration="12" jerk="120"/>
  </joint>

  <link name="upper">
    <inertial>
      <origin xyz="0 0 -0.4"/>
      <mass value="1"/>
      <inertia ixx="0" ixy="0" ixz="0" iyy="0" iyz="0" izz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 -0.2"/>
      <geometry><cylinder radius="0.008" length="0.4"/></geometry>
      <material name="steel"/>
    </visual>
    <visual>
      <origin xyz="0 0 -0.4"/>
      <geometry><sphere radius="0.04"/></geometry>
      <material name="amber"/>
    </visual>
  </link>

  <joint name="elbow" type="continuous">
    <parent link="upper"/>
    <child link="lower"/>
    <origin xyz="0.045 0 -0.4"/>
    <axis xyz="1 0 0"/>
    <limit effort="20" velocity="8" acceleration="12" jerk="120"/>
  </joint>

  <link name="lower">
    <inertial>
      <origin xyz="0 0 -0.4"/>
      <mass value="1"/>
      <inertia ixx="0" ixy="0" ixz="0" iyy="0" iyz="0" izz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 -0.2"/>
      <geometry><cylinder radius="0.008" length="0.4"/></geometry>
      <material name="steel"/>
    </visual>
    <visual>
      <origin xyz="0 0 -0.4"/>
      <geometry><sphere radius="0.04"/></geometry>
      <material name="amber"/>
    </visual>
  </link>

  <joint name="lower_end" type="fixed">
    <parent link="lower"/>
    <child link="tip"/>
    <origin xyz="0 0 -0.4"/>
  </joint>

  <link name="tip"/>
</robot>
