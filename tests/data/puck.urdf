<robot name="puck">
  <link name="floor"/>
  <joint name="x" type="prismatic">
    <parent link="floor"/><child link="bridge"/><axis xyz="1 0 0"/>
    <limit lower="-1" upper="1" effort="10" velocity="1"/>
  </joint>
  <link name="bridge"/>
  <joint name="y" type="prismatic">
    <parent link="bridge"/><child link="puck"/><axis xyz="0 1 0"/>
    <limit lower="-1" upper="1" effort="10" velocity="1"/>
  </joint>
  <link name="puck"><collision><geometry><sphere radius="0.02"/></geometry></collision></link>
</robot>
