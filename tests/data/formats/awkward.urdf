<?xml version="1.0" encoding="UTF-8"?>
<!-- Every kind of joint, under names that a format could take for something other than text. -->
<robot name="awkward">
  <link name="base">
    <visual>
      <geometry><box size="0.2 0.4 0.6"/></geometry>
      <material name="glass"><color rgba="0.5 0 1 0.25"/></material>
    </visual>
  </link>
  <link name="arm"/>
  <link name="slide"/>
  <link name="wheel"/>
  <link name="finger"/>
  <link name="twin"/>
  <link name="sled"/>
  <link name="ball"/>
  <link name="tip">
    <visual>
      <origin xyz="0 0 0.1"/>
      <geometry><box size="0.1 0.1 0.1"/></geometry>
      <material name="painted"><texture filename="paint.png"/></material>
    </visual>
  </link>
  <joint name="=A1" type="revolute">
    <parent link="base"/><child link="arm"/>
    <origin xyz="0.1 0.2 0.3" rpy="0.3 -0.4 0.5"/><axis xyz="0 0.6 0.8"/>
    <limit lower="-3" upper="3"/>
  </joint>
  <joint name="a,&quot;b" type="prismatic">
    <parent link="arm"/><child link="slide"/>
    <origin xyz="0 0 0.2" rpy="1 0 0"/><axis xyz="0 -1 0"/>
    <limit lower="-1" upper="1"/>
  </joint>
  <joint name="null" type="continuous">
    <parent link="slide"/><child link="wheel"/><origin xyz="0.3 0 0"/>
  </joint>
  <joint name="1e3" type="revolute">
    <parent link="wheel"/><child link="finger"/><origin xyz="0 0.1 0"/><axis xyz="0 0 1"/>
    <limit lower="-1" upper="1"/>
  </joint>
  <joint name="follower" type="revolute">
    <parent link="wheel"/><child link="twin"/><origin xyz="0 -0.1 0"/><axis xyz="0 0 1"/>
    <mimic joint="1e3" multiplier="-2" offset="0.1"/>
  </joint>
  <joint name="Schlitten ü 関節" type="planar">
    <parent link="base"/><child link="sled"/><origin rpy="0 0.2 0"/><axis xyz="0 0 1"/>
  </joint>
  <joint name="ball" type="spherical">
    <parent link="sled"/><child link="ball"/><origin xyz="0 0 0.4"/>
  </joint>
  <joint name="weld" type="fixed">
    <parent link="ball"/><child link="tip"/><origin xyz="0.05 0 0" rpy="0 0 1"/>
  </joint>
</robot>
