/*{
    "DESCRIPTION": "Blurs towards the centre with 24 filtered reads.",
    "INPUTS": [{ "NAME": "inputImage", "TYPE": "image" }, { "NAME": "amount", "TYPE": "float", "DEFAULT": 0.1 }]
}*/

void main() {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 24; i++) {
        sum += IMG_NORM_PIXEL(inputImage, mix(isf_FragNormCoord, vec2(0.5), amount * float(i) / 24.0));
    }
    gl_FragColor = sum / 24.0;
}
