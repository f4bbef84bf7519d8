# Robots that open by name: a URDF, or [URDF, SRDF] where the SRDF's name does not give it away.
- category: Arms
  robots:
    panda: panda_description/urdf/panda.urdf
    ur3: ur_description/urdf/ur3_robot.urdf
    ur5: ur_description/urdf/ur5_robot.urdf
    ur10: ur_description/urdf/ur10_robot.urdf
    ur3-gripper: ur_description/urdf/ur3_gripper.urdf
    ur5-gripper: ur_description/urdf/ur5_gripper.urdf
    xarm7: xarm_description/urdf/xarm7.urdf
    z1: z1_description/urdf/z1.urdf
    kinova: kinova_description/robots/kinova.urdf
    bravo7: bravo7_description/urdf/bravo7_gripper.urdf
    talos-arm: talos_data/robots/talos_left_arm.urdf
- category: Quadrupeds
  floating: true
  robots:
    go2: go2_description/urdf/go2.urdf
    go1: go1_description/urdf/go1.urdf
    a1: a1_description/urdf/a1.urdf
    b1: b1_description/urdf/b1.urdf
    b1-z1: b1_description/urdf/b1-z1.urdf
    anymal-b: anymal_b_simple_description/robots/anymal.urdf
    anymal-c: anymal_c_simple_description/urdf/anymal.urdf
    anymal-kinova: anymal_b_simple_description/robots/anymal-kinova.urdf
    hyq: hyq_description/robots/hyq_no_sensors.urdf
    laikago: laikago_description/urdf/laikago.urdf
    solo8: solo_description/robots/solo.urdf
    solo12: [solo_description/robots/solo12.urdf, solo_description/srdf/solo.srdf]
- category: Bipeds
  floating: true
  robots:
    talos: talos_data/robots/talos_reduced.urdf
    talos-full: talos_data/robots/talos_full_v2.urdf
    romeo: romeo_description/urdf/romeo.urdf
    alex: alex_description/urdf/alex_nub_hands.urdf
    alex-psyonic: alex_description/urdf/alex_psyonic_hands.urdf
    alex-sake: alex_description/urdf/alex_sake_hands.urdf
    bolt: bolt_description/robots/bolt.urdf
    human: human_description/robots/human.urdf
    simple-humanoid: simple_humanoid_description/urdf/simple_humanoid.urdf
- category: Service robots
  robots:
    baxter: [baxter_description/urdf/baxter.urdf, baxter_description/srdf/baxter_manipulation.srdf]
    pr2: pr2_description/urdf/pr2.urdf
    tiago: tiago_description/robots/tiago.urdf
    tiago-dual: tiago_description/robots/tiago_dual.urdf
    tiago-pro: tiago_pro_description/robots/tiago_pro.urdf
- category: Hands
  robots:
    allegro-left: allegro_hand_description/urdf/allegro_left_hand.urdf
    allegro-right: allegro_hand_description/urdf/allegro_right_hand.urdf
    finger-edu: finger_edu_description/robots/finger_edu.urdf
- category: Air and water
  floating: true
  robots:
    hector: hector_description/robots/quadrotor_base.urdf
    iris: iris_description/robots/iris.urdf
    borinot: borinot_description/urdf/borinot_flying_arm_2.urdf
    hextilt: hextilt_description/urdf/hextilt_flying_arm_5.urdf
    bluevolta: bluevolta_description/urdf/bluevolta_bravo7_gripper.urdf
    falcon: falcon_description/urdf/falcon_bravo7_gripper.urdf
- category: Small examples
  folder: assets/robots
  robots:
    pendulum: pendulum.urdf
    double-pendulum: double_pendulum.urdf
    cart-pole: cart_pole.urdf
    rover: rover.urdf
