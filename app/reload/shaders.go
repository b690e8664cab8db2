package reload

import "example.com/kernelscope/app/workspace"

// ShaderPolicy returns the policy by which shaders are built.
func (r *Reloader) ShaderPolicy() workspace.ShaderPolicy { return r.shaders }

// FollowShaderPolicy rebuilds the shaders that were built by another policy. The window calls it on every pass of its loop.
func (r *Reloader) FollowShaderPolicy(policy workspace.ShaderPolicy) {
	r.shaders = policy
	if !r.deps.Document.Bound() {
		return
	}
	for _, n := range r.deps.Document.Nodes {
		if state := r.stateOf(n); n.HasShader() && state.shaders != policy && !state.building {
			r.Rebuild(n)
		}
	}
}
