function seconds = seconds_of(name, outputs, varargin)
%SECONDS_OF Time one call, without the harness's own work around it.

results = cell(1, outputs);
started = tic();
try
    [results{:}] = feval(name, varargin{:});
end
seconds = toc(started);

end
