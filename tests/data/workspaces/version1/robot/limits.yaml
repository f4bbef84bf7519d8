joint_limits: {shoulder: {has_velocity_limits: true, max_velocity: 1.25}}
