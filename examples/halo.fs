/*{
    "ISFVSN": "2",
    "DESCRIPTION": "Spreads the brightest parts of a picture into a tinted halo, which leaves a trail in a video.",
    "INPUTS": [
        { "NAME": "inputImage", "TYPE": "image" },
        { "NAME": "threshold", "TYPE": "float", "LABEL": "The brightness at which the halo starts", "MIN": 0, "MAX": 1, "DEFAULT": 0.55 },
        { "NAME": "strength", "TYPE": "float", "MIN": 0, "MAX": 8, "DEFAULT": 3 },
        { "NAME": "trail", "TYPE": "float", "LABEL": "The share of the halo that lasts into the next frame", "MIN": 0, "MAX": 1, "DEFAULT": 0.9 },
        { "NAME": "tint", "TYPE": "color", "DEFAULT": [1, 0.55, 0.25, 1] }
    ],
    "PASSES": [
        { "TARGET": "across", "WIDTH": "$WIDTH / 4", "HEIGHT": "$HEIGHT / 4", "FLOAT": true },
        { "TARGET": "halo", "WIDTH": "$WIDTH / 4", "HEIGHT": "$HEIGHT / 4", "FLOAT": true, "PERSISTENT": true },
        {}
    ]
}*/

// Blurs what lies above a level in one direction.
vec3 blur(sampler2D picture, vec2 direction, float level) {
    vec3 sum = vec3(0.0);
    float total = 0.0;
    for (int i = -12; i <= 12; i++) {
        float weight = exp(-float(i * i) / 50.0);
        vec2 at = isf_FragNormCoord + float(i) * direction / RENDERSIZE;
        sum += weight * max(IMG_NORM_PIXEL(picture, at).rgb - level, 0.0);
        total += weight;
    }
    return sum / total;
}

void main() {
    if (PASSINDEX == 0) {
        gl_FragColor = vec4(blur(inputImage, vec2(1.0, 0.0), threshold), 1.0);
    } else if (PASSINDEX == 1) {
        gl_FragColor = vec4(max(blur(across, vec2(0.0, 1.0), 0.0), trail * IMG_THIS_PIXEL(halo).rgb), 1.0);
    } else {
        gl_FragColor = IMG_THIS_PIXEL(inputImage) + vec4(strength * tint.rgb * IMG_THIS_PIXEL(halo).rgb, 0.0);
    }
}
