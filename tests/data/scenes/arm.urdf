<robot name="arm">
  <link name="base"><collision><geometry><sphere radius="0.1"/></geometry></collision></link>
  <joint name="lift" type="prismatic">
    <parent link="base"/><child link="boom"/><origin xyz="0 0 0.5"/><axis xyz="0 0 1"/>
    <limit lower="0" upper="1" effort="10" velocity="1"/>
  </joint>
  <link name="boom"><collision><geometry><sphere radius="0.1"/></geometry></collision></link>
  <joint name="reach" type="prismatic">
    <parent link="boom"/><child link="hand"/><origin xyz="0.3 0 0"/><axis xyz="1 0 0"/>
    <limit lower="0" upper="1" effort="10" velocity="1"/>
  </joint>
  <link name="hand"><collision><geometry><sphere radius="0.05"/></geometry></collision></link>
</robot>
