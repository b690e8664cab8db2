// Blobs that melt into each other above a floor, drawn by ray marching. It runs on Shadertoy as it is, but for the uniform.
// Drag on the picture to turn the camera.

uniform float melt; // How far apart the blobs start to join. @default 0.45 @range 0.01 1

float smoothMinimum(float a, float b) {
    float h = clamp(0.5 + 0.5 * (b - a) / melt, 0.0, 1.0);
    return mix(b, a, h) - melt * h * (1.0 - h);
}

float scene(vec3 p) {
    float d = p.y + 0.9;
    for (int i = 0; i < 5; i++) {
        float turn = 1.2566 * float(i) + 0.4 * iTime;
        vec3 centre = vec3(cos(turn), 0.55 * sin(2.0 * turn + iTime), sin(turn));
        d = smoothMinimum(d, length(p - centre) - 0.42);
    }
    return d;
}

vec3 normalAt(vec3 p) {
    vec2 e = vec2(0.002, 0.0);
    return normalize(vec3(scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)) - scene(p));
}

float shadow(vec3 from, vec3 toLight) {
    float light = 1.0;
    float t = 0.05;
    for (int i = 0; i < 24; i++) {
        float d = scene(from + t * toLight);
        light = min(light, 6.0 * d / t);
        t += clamp(d, 0.03, 0.3);
    }
    return max(light, 0.0);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = (2.0 * fragCoord - iResolution.xy) / iResolution.y;
    float yaw = 6.2832 * iMouse.x / iResolution.x;
    mat2 turn = mat2(cos(yaw), sin(yaw), -sin(yaw), cos(yaw));
    vec3 eye = vec3(0.0, 0.9, 3.4);
    vec3 ray = normalize(vec3(uv.x, uv.y - 0.65, -2.0));
    eye.xz = turn * eye.xz;
    ray.xz = turn * ray.xz;

    float t = 0.0;
    for (int i = 0; i < 80 && t < 14.0; i++) {
        float d = scene(eye + t * ray);
        if (d < 0.001) break;
        t += d;
    }

    vec3 p = eye + t * ray;
    vec3 n = normalAt(p);
    vec3 toLight = normalize(vec3(0.6, 0.8, 0.4));
    vec3 paint = mix(vec3(0.25, 0.4, 0.55), vec3(1.0, 0.35, 0.12), smoothstep(-0.9, -0.3, p.y));
    float direct = max(dot(n, toLight), 0.0) * shadow(p, toLight);
    vec3 colour = paint * (0.12 + 0.08 * n.y + direct) + direct * pow(max(dot(reflect(ray, n), toLight), 0.0), 40.0);
    colour = mix(colour, vec3(0.6, 0.7, 0.85), smoothstep(4.0, 14.0, t));
    fragColor = vec4(sqrt(colour), 1.0);
}
