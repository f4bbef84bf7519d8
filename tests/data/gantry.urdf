<?xml version="1.0"?>
<!-- A hand on two sliders, whose two fingers hang 0.1 m below it. Open, they are 0.1 m apart. -->
<robot name="gantry">
  <link name="base">
    <collision><origin xyz="0 0.5 0"/><geometry><box size="0.1 0.1 0.1"/></geometry></collision>
  </link>
  <link name="carriage"/>
  <link name="hand">
    <collision><geometry><box size="0.04 0.14 0.02"/></geometry></collision>
  </link>
  <link name="left">
    <collision><origin xyz="0 0.005 -0.06"/><geometry><box size="0.02 0.01 0.08"/></geometry></collision>
  </link>
  <link name="right">
    <collision><origin xyz="0 -0.005 -0.06"/><geometry><box size="0.02 0.01 0.08"/></geometry></collision>
  </link>
  <joint name="x" type="prismatic">
    <parent link="base"/><child link="carriage"/><axis xyz="1 0 0"/>
    <limit lower="-2" upper="2"/>
  </joint>
  <joint name="z" type="prismatic">
    <parent link="carriage"/><child link="hand"/><axis xyz="0 0 1"/>
    <limit lower="-1" upper="1"/>
  </joint>
  <joint name="grip" type="prismatic">
    <parent link="hand"/><child link="left"/><axis xyz="0 1 0"/>
    <limit lower="0" upper="0.05"/>
  </joint>
  <joint name="other_grip" type="prismatic">
    <parent link="hand"/><child link="right"/><axis xyz="0 -1 0"/>
    <limit lower="0" upper="0.05"/><mimic joint="grip"/>
  </joint>
</robot>
