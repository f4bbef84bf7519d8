<?xml version="1.0"?>
<!-- A wrist on a vertical slider. Its only shape is a blade 1 mm thick, above it and to one side. -->
<robot name="wrist">
  <link name="base"/>
  <link name="carriage"/>
  <link name="hand">
    <collision><origin xyz="0 0.3 0.2"/><geometry><box size="0.02 0.02 0.001"/></geometry></collision>
  </link>
  <joint name="z" type="prismatic">
    <parent link="base"/><child link="carriage"/><axis xyz="0 0 1"/>
    <limit lower="-1" upper="1"/>
  </joint>
  <joint name="pitch" type="continuous">
    <parent link="carriage"/><child link="hand"/><axis xyz="0 1 0"/>
  </joint>
</robot>
