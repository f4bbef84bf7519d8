<robot name="arm">
  <link name="base"/>
  <joint name="shoulder" type="continuous"><parent link="base"/><child link="upper"/></joint>
  <link name="upper"/>
  <joint name="wrist" type="fixed"><parent link="upper"/><child link="hand"/></joint>
  <link name="hand"/>
</robot>
